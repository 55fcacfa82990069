// What the exporter writes into each file by itself.
import type { Locator, Page } from '@playwright/test';

export declare const baseURL: string | undefined;
export declare const timeout: number;
export declare function checkedLater(page: Page): (Locator | Page)[];
