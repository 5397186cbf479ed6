-- JSON: the parts of a report or of a press on the slate. Null in older rows, whose text is taken apart instead.
ALTER TABLE turns ADD COLUMN message TEXT;
ALTER TABLE queued_prompts ADD COLUMN message TEXT;

-- The path is that of one file, which no folder's checkpoints hold and which Undo last edit has moved.
ALTER TABLE folders ADD COLUMN is_file INTEGER NOT NULL DEFAULT 0;
-- When the folder was last found at a new place.
ALTER TABLE folders ADD COLUMN located_tick INTEGER NOT NULL DEFAULT 0;

-- The ledger has a new author, `saved`, which marks a state that is kept like the one before a restore. This is JSON:
-- the ignored paths that such a state holds.
ALTER TABLE ledger ADD COLUMN ignored TEXT;

-- Restores whose files may be moving. If a crash cuts one short, what it found becomes a saved state.
CREATE TABLE open_restores (
    token TEXT PRIMARY KEY,
    folder TEXT NOT NULL REFERENCES folders,
    thread_id TEXT REFERENCES threads,
    label TEXT NOT NULL,
    before TEXT NOT NULL
) STRICT;

-- What the time of day was when Respool last ran, by which a clock that has jumped is noticed.
CREATE TABLE clock (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    last_run INTEGER NOT NULL,
    jumped_at INTEGER, -- the time just after the latest gap or jump
    fell_from INTEGER -- the time just before it, if it went backwards
) STRICT;
-- Older data has ages, and nothing to check the clock against, so it counts as after a gap.
INSERT INTO clock SELECT 1, unixepoch() * 1000, iif(EXISTS (SELECT 1 FROM threads), unixepoch() * 1000, NULL), NULL;

-- A fork in a worktree owns the turns that it inherited. Those of older forks had no steps, and get one each.
INSERT INTO ledger (folder, author, thread_id, step_of, label, began, ended, before, after, at)
SELECT ledger.folder, 'step', ledger.thread_id, turn_id, substr(prompt, 1, 60), began, ended, before, after, at
FROM ledger JOIN folders ON path = ledger.folder JOIN turns ON turns.id = turn_id
WHERE author = 'inherited' AND worktree IS NOT NULL AND before != after
    AND ledger.thread_id = (SELECT id FROM threads WHERE folder = path ORDER BY rowid LIMIT 1);
