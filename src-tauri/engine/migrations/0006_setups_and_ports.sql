-- JSON: the setup of the thread's worktree, for as long as its prompts wait for that.
ALTER TABLE threads ADD COLUMN setup TEXT;

-- The worktrees that there are already get their ports, and learn whether they were made from another.
UPDATE folders SET worktree = json_set(worktree, '$.port', port)
FROM (SELECT path AS numbered, 21000 + 10 * ((row_number() OVER (ORDER BY rowid) - 1) % 1000) AS port
      FROM folders WHERE worktree ->> 'root' IS NOT NULL)
WHERE path = numbered;
UPDATE folders SET worktree = json_set(worktree, '$.nested', json('true'))
WHERE worktree ->> 'origin' IN (SELECT path FROM folders WHERE worktree ->> 'root' IS NOT NULL);
