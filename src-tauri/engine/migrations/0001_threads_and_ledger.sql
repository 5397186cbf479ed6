-- Times are milliseconds since 1970. Ticks come from one counter that only grows, and order events exactly.

CREATE TABLE folders (
    path TEXT PRIMARY KEY, -- absolute, symlinks resolved
    store TEXT NOT NULL UNIQUE, -- its directory under checkpoints/
    seen TEXT, -- the newest checkpoint in its ledger
    seen_tick INTEGER NOT NULL DEFAULT 0,
    has_garbage INTEGER NOT NULL DEFAULT 0,
    worktree TEXT -- JSON, if Respool made the folder as a git worktree
) STRICT;

-- A deleted thread keeps its row, so that the ledger can still name it.
CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    title TEXT, -- null until it is given, or taken from the first prompt
    folder TEXT NOT NULL REFERENCES folders,
    agent TEXT NOT NULL,
    access TEXT NOT NULL,
    model TEXT, -- null leaves it to the agent
    effort TEXT,
    parent_id TEXT REFERENCES threads,
    starting_turn_id TEXT, -- the parent's turn whose agent started it
    tie TEXT NOT NULL DEFAULT 'reports', -- to its parent: reports, cut or loose
    held INTEGER NOT NULL DEFAULT 0, -- its queue waits for the user
    waits INTEGER NOT NULL DEFAULT 0, -- its queue waits for a slot
    may_undo INTEGER NOT NULL DEFAULT 0, -- the user has let its agent undo edits
    pinned INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 0,
    tip_id TEXT REFERENCES turns,
    position TEXT, -- JSON that only the agent's adapter reads
    slate_id INTEGER REFERENCES slates,
    created_at INTEGER NOT NULL,
    used_at INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX threads_by_parent ON threads (parent_id);
CREATE INDEX threads_by_tip ON threads (tip_id);

-- A thread's turns form a tree. A rewind moves the thread's tip, and removes nothing.
CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads,
    parent_id TEXT REFERENCES turns,
    number INTEGER NOT NULL,
    prompt TEXT NOT NULL,
    started_by TEXT NOT NULL,
    sender_id TEXT REFERENCES threads,
    status TEXT NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    anchor TEXT, -- JSON that only the agent's adapter reads
    heard_id TEXT, -- the latest turn up to this one whose prompt reached the agent
    todos TEXT, -- JSON: the agent's plan
    context TEXT, -- JSON: how full the model's context is
    covered TEXT, -- JSON, for a summary: the turns that it stands for
    slate_before_id INTEGER REFERENCES slates,
    slate_id INTEGER REFERENCES slates,
    checkpoint_problem TEXT,
    skipped TEXT NOT NULL DEFAULT '[]',
    searchable INTEGER NOT NULL DEFAULT 0, -- its words are in `search`
    started_at INTEGER NOT NULL,
    ended_at INTEGER
) STRICT;
CREATE INDEX turns_by_thread ON turns (thread_id);
CREATE INDEX turns_by_parent ON turns (parent_id);
CREATE INDEX turns_by_slate ON turns (slate_id) WHERE slate_id IS NOT NULL;
CREATE INDEX turns_by_slate_before ON turns (slate_before_id) WHERE slate_before_id IS NOT NULL;
CREATE INDEX turns_running ON turns (thread_id) WHERE status = 'running';
CREATE INDEX turns_unsearchable ON turns (thread_id) WHERE NOT searchable;

-- The words of finished turns, in lower case and without accents. Trigrams find them in scripts that have no spaces too.
CREATE VIRTUAL TABLE search USING fts5 (words, turn_id UNINDEXED, thread_id UNINDEXED, tokenize = 'trigram case_sensitive 1');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

CREATE TABLE items (
    turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
    position INTEGER NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (turn_id, position)
) STRICT;

CREATE TABLE queued_prompts (
    position INTEGER PRIMARY KEY,
    turn_id TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL REFERENCES threads,
    text TEXT NOT NULL,
    started_by TEXT NOT NULL,
    sender_id TEXT REFERENCES threads
) STRICT;

CREATE TABLE images (
    id TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads,
    turn_id TEXT NOT NULL, -- its prompt's, which is queued, has a turn, or was steered into another
    media_type TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
CREATE INDEX images_by_turn ON images (turn_id);

-- A row is never changed: writing a slate adds one.
CREATE TABLE slates (
    id INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads,
    blocks TEXT NOT NULL
) STRICT;

-- What the user has let the buttons on a thread's slate run.
CREATE TABLE approved_commands (
    thread_id TEXT NOT NULL REFERENCES threads,
    command TEXT NOT NULL,
    PRIMARY KEY (thread_id, command)
) STRICT;

-- Every change to a folder. A checkpoint is kept for as long as an entry other than nobody's names it. The authors:
--   turn, and step for each part of one; user, for a slate's command; restore; nobody, for what lies between those.
-- These mark a state, and change nothing:
--   inherited, for a fork's turn or a summary; named; base, for what a worktree's origin has of its changes.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    folder TEXT NOT NULL REFERENCES folders,
    author TEXT NOT NULL,
    thread_id TEXT REFERENCES threads,
    turn_id TEXT UNIQUE,
    step_of TEXT, -- a step's turn
    token TEXT UNIQUE, -- a restore's, which its journal holds too
    label TEXT NOT NULL DEFAULT '',
    effect TEXT, -- JSON: what a restore did to earlier entries
    began INTEGER NOT NULL, -- a tick
    ended INTEGER, -- a tick; null while the turn runs
    before TEXT, -- for a restore, the saved state
    after TEXT,
    head_before TEXT, -- where the project's own git stood
    head_after TEXT,
    changes TEXT, -- JSON: the counts of files and lines
    slate_id INTEGER REFERENCES slates, -- the saved state's
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX ledger_by_step ON ledger (step_of) WHERE step_of IS NOT NULL;
CREATE INDEX ledger_by_end ON ledger (ended);
CREATE INDEX ledger_by_slate ON ledger (slate_id) WHERE slate_id IS NOT NULL;
CREATE INDEX ledger_kept ON ledger (thread_id, author) WHERE before IS NOT NULL OR after IS NOT NULL;

-- Files that an edit tool changed and that no checkpoint holds. A null content is no file.
CREATE TABLE spared_files (
    id INTEGER PRIMARY KEY,
    turn_id TEXT NOT NULL REFERENCES turns ON DELETE CASCADE,
    path TEXT NOT NULL, -- absolute
    tick INTEGER, -- null until the tool has run
    undone INTEGER NOT NULL DEFAULT 0,
    mode INTEGER,
    before BLOB,
    after BLOB,
    replaced BLOB -- by the undo
) STRICT;
CREATE INDEX spared_files_by_turn ON spared_files (turn_id);

-- What each rewind, summary, clearing or restore of files left behind.
CREATE TABLE rewinds (
    id INTEGER PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads,
    cause TEXT NOT NULL,
    turns INTEGER NOT NULL, -- how many left
    returned INTEGER NOT NULL DEFAULT 0, -- by Bring back turns
    new_tip_id TEXT REFERENCES turns,
    old_tip_id TEXT REFERENCES turns,
    old_position TEXT,
    old_slate_id INTEGER REFERENCES slates,
    restore_id INTEGER REFERENCES ledger, -- null if no file moved
    files TEXT NOT NULL, -- unmoved, back, undone or lapsed
    tick INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX rewinds_by_thread ON rewinds (thread_id, tick);
CREATE INDEX rewinds_undoable ON rewinds (thread_id) WHERE files = 'back';

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE agent_commands (
    agent TEXT PRIMARY KEY,
    command TEXT NOT NULL
) STRICT;
