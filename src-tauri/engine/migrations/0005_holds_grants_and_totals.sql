-- Whether the prompt runs before the held ones, and in spite of the hold.
ALTER TABLE queued_prompts ADD COLUMN ahead INTEGER NOT NULL DEFAULT 0;
-- Whether it is open for editing.
ALTER TABLE queued_prompts ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
-- Whether the client that last sent a prompt wants a failed turn to hold the queue.
ALTER TABLE threads ADD COLUMN hold_on_failure INTEGER NOT NULL DEFAULT 0;

-- What the user has allowed an agent for good in a project.
CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    folder TEXT NOT NULL,
    agent TEXT NOT NULL,
    covers TEXT NOT NULL,
    rule TEXT NOT NULL, -- JSON that only the agent's adapter reads
    at INTEGER NOT NULL,
    UNIQUE (folder, agent, rule)
) STRICT;

-- The git branch that the thread was last seen on.
ALTER TABLE threads ADD COLUMN branch TEXT;
UPDATE threads SET branch = coalesce(
    (SELECT substr(head_after, 1, instr(head_after, ' ') - 1) FROM ledger
     WHERE turn_id = tip_id AND author = 'turn' AND head_after NOT LIKE 'a detached HEAD%'),
    (SELECT worktree ->> 'branch' FROM folders WHERE path = folder));

-- The lines that this turn and those before it changed, so that listing threads adds nothing up.
ALTER TABLE turns ADD COLUMN lines_added INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN lines_removed INTEGER NOT NULL DEFAULT 0;
WITH RECURSIVE total (id, added, removed) AS (
    SELECT turns.id, coalesce(changes ->> 'added', 0), coalesce(changes ->> 'removed', 0)
    FROM turns LEFT JOIN ledger ON turn_id = turns.id WHERE parent_id IS NULL
    UNION ALL
    SELECT turns.id, added + coalesce(changes ->> 'added', 0), removed + coalesce(changes ->> 'removed', 0)
    FROM total JOIN turns ON parent_id = total.id LEFT JOIN ledger ON turn_id = turns.id)
UPDATE turns SET lines_added = added, lines_removed = removed FROM total WHERE total.id = turns.id;
