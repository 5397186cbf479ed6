//! Images that go with prompts, or are shown from a thread's folder.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use respool_agents::{AgentKind, Image};

use super::{ApiError, ImageContent, NewImage, Result};

const MAX_IMAGES: usize = 20;
pub const MAX_IMAGE_MB: usize = 10;
/// What every model that takes images can read.
const MEDIA_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub struct StoredImage {
    pub media_type: String,
    pub bytes: Vec<u8>,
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
        let media_type = media_type(&bytes);
        let media_type =
            media_type.ok_or_else(|| refuse("is not a PNG, JPEG, GIF or WebP; save it as one of those"))?;
        Ok(StoredImage { media_type: media_type.into(), bytes })
    };
    images.iter().zip(1..).map(decode).collect()
}

pub fn encode(StoredImage { media_type, bytes }: StoredImage) -> Image {
    Image { media_type, base64: BASE64_STANDARD.encode(bytes) }
}

/// Gives the bytes back if they are no image. An SVG runs no script in an `img`.
pub fn shown(name: &str, bytes: Vec<u8>) -> Result<ImageContent, Vec<u8>> {
    match media_type(&bytes).or(name.to_lowercase().ends_with(".svg").then_some("image/svg+xml")) {
        Some(media_type) => Ok(StoredImage { media_type: media_type.into(), bytes }.into()),
        None => Err(bytes),
    }
}

impl From<StoredImage> for ImageContent {
    fn from(image: StoredImage) -> Self {
        let Image { media_type, base64 } = encode(image);
        Self { media_type, data: base64 }
    }
}

fn media_type(bytes: &[u8]) -> Option<&'static str> {
    infer::get(bytes).map(|kind| kind.mime_type()).filter(|found| MEDIA_TYPES.contains(found))
}
