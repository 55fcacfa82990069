ALTER TABLE jobs ADD COLUMN "lostBy" text;
