import os
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

options = webdriver.ChromeOptions()
options.add_argument("--headless=new")
options.enable_downloads = True
options.set_capability("matinee:options", {"name": "Python"})

with webdriver.Remote(os.environ["HUB"], options=options) as driver, tempfile.TemporaryDirectory() as folder:
    wait = WebDriverWait(driver, 60)
    driver.get(os.environ["SHOP"])
    driver.find_element(By.ID, "name").send_keys("Ada")
    driver.find_element(By.ID, "password").send_keys(os.environ["PASSWORD"])
    driver.find_element(By.ID, "file").send_keys(os.path.abspath("note.txt"))
    driver.find_element(By.ID, "order").click()
    said = wait.until(lambda _: driver.find_element(By.XPATH, "//p[contains(., 'Thanks')]")).text
    driver.find_element(By.ID, "receipt").click()
    wait.until(lambda _: driver.get_downloadable_files())
    driver.download_file("receipt.txt", folder)
    print(f"{said}, {Path(folder, 'receipt.txt').read_text()}")
