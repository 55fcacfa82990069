ALTER TABLE outcomes
  ADD COLUMN commit text,
  ADD COLUMN "matchedBaselines" text[] NOT NULL DEFAULT '{}',
  ADD COLUMN "changedBaselines" text[] NOT NULL DEFAULT '{}';
