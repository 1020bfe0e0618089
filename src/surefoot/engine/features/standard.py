"""A browser with the features that every browser has."""

from functools import partial

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.appearance import restore_appearance
from surefoot.engine.features.browser_prompts import decline_prompts
from surefoot.engine.features.develop.emulating import restore_emulation
from surefoot.engine.features.pdf_viewer import save_if_pdf, save_shown_pdf
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.features.request_gate import RequestGate
from surefoot.engine.features.saved_login import SavedLogins
from surefoot.engine.features.screenshots import picture_canvas
from surefoot.engine.features.secret_typing import follow_secret_typing
from surefoot.settings import Settings


def standard_browser(settings: Settings) -> Browser:
    browser = Browser(settings)
    browser.feature(RequestGate)
    browser.feature(Recorders)
    browser.feature(SavedLogins)
    browser.driver_hooks.append(partial(decline_prompts, browser))
    browser.driver_hooks.append(partial(follow_secret_typing, browser))
    browser.tab_hooks.popup_loaded.append(save_if_pdf)
    browser.tab_hooks.first_view += [save_shown_pdf, picture_canvas]
    browser.tab_hooks.revived += [restore_emulation, restore_appearance]
    return browser
