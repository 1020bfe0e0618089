@echo off
rem Run Surefoot from a checkout on Windows. The script beside this one does the work.
setlocal
set "python=python"
py -3 -c "" <nul >nul 2>nul && set "python=py -3"
%python% "%~dp0run" %*
exit /b %errorlevel%
