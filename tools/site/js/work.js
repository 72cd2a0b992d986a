// This page's WorkStore.
import { WorkStore } from "./store.js";

// pages/storage.html sets both: the meta element, and a stand-in for a blocked localStorage.
export const isTemporary = document.querySelector("meta[name=apteach-work]")?.content === "temporary";
export const isStorageBlocked = !(localStorage instanceof Storage);

const siteUrl = new URL(document.documentElement.dataset.content_root, location);
export const work = new WorkStore(isTemporary || isStorageBlocked ? null : localStorage, siteUrl.pathname);

// A page in the back/forward cache gets no storage events.
for (const type of ["storage", "pageshow"]) addEventListener(type, () => work.notifySubscribers());
