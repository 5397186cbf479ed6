-- The place of a step's tool call among its turn's items. Null if it has none, and in a step from before this version.
ALTER TABLE ledger ADD COLUMN call_index INTEGER;

-- JSON: the thread's place in a group that tries one prompt, and the latest check command that ran on its files.
ALTER TABLE threads ADD COLUMN attempt TEXT;
ALTER TABLE threads ADD COLUMN attempt_check TEXT;
