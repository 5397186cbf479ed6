import type { ComputerId } from "../../api/backend";
import type { ImageId } from "../../api/generated";
import { useCall } from "../../api/useCall";
import { sentence } from "../lib/sentence";
import styles from "./images.module.css";
import { Thumbnail } from "./Thumbnail";

/** The images of a prompt that the engine holds. */
export function StoredImages({ computer, ids, small }: { computer: ComputerId; ids: ImageId[]; small?: boolean }) {
  if (ids.length === 0) return null;
  return (
    <ul className={styles.images} data-small={small}>
      {ids.map((id, index) => (
        <StoredImage key={id} computer={computer} imageId={id} name={`Image ${index + 1}`} />
      ))}
    </ul>
  );
}

function StoredImage({ computer, imageId, name }: { computer: ComputerId; imageId: ImageId; name: string }) {
  const { result, error } = useCall("image/read", { computer, imageId });
  const source = result && `data:${result.mediaType};base64,${result.data}`;
  return <Thumbnail name={name} source={source} problem={error && sentence(error.message)} />;
}
