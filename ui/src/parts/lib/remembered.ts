import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

const storage = {
  getItem: (name: string) => localStorage.getItem(name),
  removeItem: (name: string) => localStorage.removeItem(name),
  setItem(name: string, value: string) {
    try {
      localStorage.setItem(name, value);
    } catch (error) {
      // Past the quota the state still holds until the window closes.
      console.warn(`could not save ${name}`, error);
    }
  },
};

/** A store of the window's own state that outlives a restart. */
export function remembered<T>(name: string, initial: T) {
  return create<T>()(persist(() => initial, { name, storage: createJSONStorage(() => storage) }));
}
