ALTER TABLE tests ADD COLUMN priority text, ADD COLUMN owner text;
