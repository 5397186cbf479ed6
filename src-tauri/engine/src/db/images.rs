use respool_agents::Image;
use rusqlite::{Connection, Row};

use super::{Queries, Sql};
use crate::model::images::{StoredImage, encode};
use crate::model::{ImageId, ThreadId, TurnId};

pub fn insert(db: &Connection, thread: &ThreadId, prompt: &TurnId, image: &StoredImage) -> Sql<()> {
    let sql = "INSERT INTO images (id, thread_id, turn_id, media_type, bytes) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, (ImageId::random(), thread, prompt, &image.media_type, &image.bytes)).map(drop)
}

pub fn copy(db: &Connection, original: &str, thread: &ThreadId, prompt: &TurnId) -> Sql<ImageId> {
    let (sql, id) =
        ("INSERT INTO images SELECT ?, ?, ?, media_type, bytes FROM images WHERE id = ?", ImageId::random());
    db.run(sql, (&id, thread, prompt, original)).map(|_| id.clone())
}

pub fn get(db: &Connection, id: &ImageId) -> Sql<Option<StoredImage>> {
    db.first("SELECT media_type, bytes FROM images WHERE id = ?", [id], read)
}

/// The images of a prompt, as an agent takes them.
pub fn of(db: &Connection, prompt: &TurnId) -> Sql<Vec<Image>> {
    db.all("SELECT media_type, bytes FROM images WHERE turn_id = ? ORDER BY rowid", [prompt], |row| {
        read(row).map(encode)
    })
}

pub fn ids(db: &Connection, prompt: &TurnId) -> Sql<Vec<ImageId>> {
    db.all("SELECT id FROM images WHERE turn_id = ? ORDER BY rowid", [prompt], |row| row.get(0))
}

fn read(row: &Row) -> Sql<StoredImage> {
    Ok(StoredImage { media_type: row.get(0)?, bytes: row.get(1)? })
}
