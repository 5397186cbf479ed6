//! Images that go with prompts.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use respool_agents::{AgentKind, Image};
use rusqlite::Connection;

use crate::api::*;
use crate::db::images::StoredImage;
use crate::ids::TurnId;
use crate::{Engine, Result, db};

const MAX_IMAGES: usize = 20;
const MAX_IMAGE_MB: usize = 10;
/// What every model that takes images can read.
const MEDIA_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

impl Engine {
    pub(crate) fn read_image(&self, ImageReadParams { image_id }: ImageReadParams) -> Result<ImageContent> {
        let gone = || format!("there is no image with the id {image_id}; its thread may have been deleted");
        let image = db::images::get(&self.db.read(), &image_id)?;
        let Image { media_type, base64 } = encode(image.ok_or_else(|| ApiError::new(ErrorCode::NotFound, gone()))?);
        Ok(ImageContent { media_type, data: base64 })
    }
}

pub fn decode(agent: AgentKind, images: &[NewImage]) -> Result<Vec<StoredImage>> {
    if !images.is_empty() && !agent.facts().takes_images {
        return Err(ApiError::invalid(format!("{} takes no images; remove them", agent.facts().name)));
    }
    if images.len() > MAX_IMAGES {
        return Err(ApiError::invalid(format!("a prompt can have {MAX_IMAGES} images at most; remove some")));
    }
    let decode = |(image, number): (&NewImage, u32)| {
        let refuse = |why: &str| ApiError::invalid(format!("image {number} {why}"));
        let bytes = BASE64_STANDARD.decode(&image.data).map_err(|_| refuse("is not in base64; encode it so"))?;
        if bytes.len() > MAX_IMAGE_MB * 1_000_000 {
            return Err(refuse(&format!("is over {MAX_IMAGE_MB} MB; scale it down")));
        }
        let media_type = infer::get(&bytes).map(|kind| kind.mime_type()).filter(|found| MEDIA_TYPES.contains(found));
        let media_type =
            media_type.ok_or_else(|| refuse("is not a PNG, JPEG, GIF or WebP; save it as one of those"))?;
        Ok(StoredImage { media_type: media_type.into(), bytes })
    };
    images.iter().zip(1..).map(decode).collect()
}

/// The images of a prompt, as an agent takes them.
pub fn of(db: &Connection, prompt: &TurnId) -> Result<Vec<Image>> {
    Ok(db::images::of(db, prompt)?.into_iter().map(encode).collect())
}

fn encode(StoredImage { media_type, bytes }: StoredImage) -> Image {
    Image { media_type, base64: BASE64_STANDARD.encode(bytes) }
}
