ALTER TABLE runs ADD COLUMN "warningCount" integer NOT NULL DEFAULT 0;
