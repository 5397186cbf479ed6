import type { Dispatch, SetStateAction } from "react";
import type { Catalog } from "../../api/generated";
import type { Reading } from "../../api/useCall";
import type { Option, OptionName } from "./options";
import { Picker, RefreshItem } from "./Picker";

interface Props {
  options: Option[];
  /** The same, as the running turn has them. */
  running?: Option[];
  catalog: Reading<Catalog>;
  open: OptionName | undefined;
  setOpen: Dispatch<SetStateAction<OptionName | undefined>>;
}

/** The pickers of access, model and effort, of which a key or a command can open one. */
export function OptionPickers({ options, running, catalog, open, setOpen }: Props) {
  return options.map((option) => (
    <Picker
      key={option.name}
      option={option}
      running={running && (running.find(({ name }) => name === option.name) ?? option)}
      open={open === option.name}
      onOpenChange={(opens) => setOpen((now) => (opens ? option.name : now === option.name ? undefined : now))}
    >
      {option.name === "model" && <RefreshItem source={catalog} />}
    </Picker>
  ));
}
