ALTER TABLE runs ADD COLUMN device text;
