@echo off
rem Run Surefoot from a checkout on Windows. The script beside this one does the work.
setlocal
set "python=py -3"
py -3 -c "" <nul >nul 2>nul
if errorlevel 1 set "python=python"
%python% "%~dp0run" %*
exit /b %errorlevel%
