-- The ids that clients gave their prompts. A row outlasts its prompt, so that one removed from the queue stays removed.
CREATE TABLE prompt_ids (
    thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    prompt_id TEXT NOT NULL,
    turn_id TEXT NOT NULL,
    PRIMARY KEY (thread_id, prompt_id)
) STRICT;

-- JSON: the first files that a turn changed. Null in a turn from before this version.
ALTER TABLE ledger ADD COLUMN first_paths TEXT;
