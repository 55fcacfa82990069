ALTER TABLE jobs ADD COLUMN payload text;
