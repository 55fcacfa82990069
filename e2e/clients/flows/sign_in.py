import os

from appium import webdriver
from appium.options.android import UiAutomator2Options
from appium.webdriver.common.appiumby import AppiumBy

options = UiAutomator2Options()
options.app_package = os.environ["APP"]
options.set_capability("matinee:options", {"name": "Appium"})

with webdriver.Remote(os.environ["HUB"], options=options) as driver:
    driver.implicitly_wait(30)
    for name, text in {"email": "ada@example.com", "password": "wrong"}.items():
        field = driver.find_element(AppiumBy.ID, name)
        field.click()
        field.send_keys(text)
    driver.press_keycode(66)
    said = driver.find_element(AppiumBy.ID, "error").text
    driver.get_screenshot_as_png()
    driver.orientation = "LANDSCAPE"
    driver.get("shop://item/7")
    print(said, "Item 7" in driver.page_source)
