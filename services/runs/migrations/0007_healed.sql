ALTER TABLE runs ADD COLUMN healed boolean NOT NULL DEFAULT false;
