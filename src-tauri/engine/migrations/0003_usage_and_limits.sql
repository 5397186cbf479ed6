-- Whether the latest prompt to run came from a client whose user answers the agent's last guard in the full mode.
ALTER TABLE threads ADD COLUMN attended INTEGER NOT NULL DEFAULT 0;
-- Null in a prompt that no client sent, which leaves the thread's as it is.
ALTER TABLE queued_prompts ADD COLUMN attended INTEGER;
-- The access that the thread had when its agent went into plan mode by itself.
ALTER TABLE threads ADD COLUMN access_before_plan TEXT;

-- JSON. Null if the agent gave none, and in a fork's copy of a turn.
ALTER TABLE turns ADD COLUMN usage TEXT;
ALTER TABLE turns ADD COLUMN failed_on_limit INTEGER NOT NULL DEFAULT 0;

-- What each agent last said of the limits of the user's plan.
CREATE TABLE plan_limits (
    agent TEXT NOT NULL,
    name TEXT NOT NULL,
    used_percent REAL,
    resets_at INTEGER,
    state TEXT NOT NULL,
    heard_at INTEGER NOT NULL,
    PRIMARY KEY (agent, name)
) STRICT;

-- Whether the file is one of the notes that an agent's sessions share.
ALTER TABLE spared_files ADD COLUMN is_memory INTEGER NOT NULL DEFAULT 0;
UPDATE spared_files SET is_memory = 1 WHERE replace(path, '\', '/') GLOB '*/.claude/projects/*/memory/*';
