import type { ImageId } from "../../api/generated";
import { useCall } from "../../api/useCall";
import styles from "./images.module.css";
import { Thumbnail } from "./Thumbnail";

/** The images of a prompt that the engine holds. */
export function StoredImages({ ids, small }: { ids: ImageId[]; small?: boolean }) {
  if (ids.length === 0) return null;
  return (
    <ul className={styles.images} data-small={small}>
      {ids.map((id, index) => (
        <StoredImage key={id} imageId={id} name={`Image ${index + 1}`} />
      ))}
    </ul>
  );
}

function StoredImage({ imageId, name }: { imageId: ImageId; name: string }) {
  const { result, error } = useCall("image/read", { imageId });
  const source = result && `data:${result.mediaType};base64,${result.data}`;
  return <Thumbnail name={name} source={source} problem={error?.message} />;
}
