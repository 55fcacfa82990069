ALTER TABLE files ADD COLUMN app text, ADD COLUMN "appVersion" text;
