// Keeps the files under /storage, which are the game's saves, from one visit to the next.
//
// They are stored in IndexedDB, which has room. But it writes later, and a page that is closing may
// not get that far. So each change first goes to a journal in localStorage, which writes at once,
// and is struck from there when IndexedDB has it. Either alone will do if the other is denied.
//
// All the games on a site such as itch.io share its storage, so each has a name of its own in it.

const Saves = {
  FOLDER: "/storage/",
  STORE: "files",
  OPEN_SECONDS: 5, // Some browsers never answer.
  name: `runtime-saves:${document.body.dataset.saves}`,
  database: null,
  latest: new Map(), // For each path, the transaction of its newest change.

  // A journal entry is JSON: the file's bytes as characters, or null if it was deleted.
  journalKey: (path) => `${Saves.name}\n${path}`,

  readJournal() {
    try {
      const prefix = Saves.journalKey("");
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
      return keys.map((key) => {
        const text = JSON.parse(localStorage.getItem(key));
        const bytes = text === null ? null : Uint8Array.from(text, (each) => each.charCodeAt(0));
        return [key.slice(prefix.length), bytes];
      });
    } catch {
      return [];
    }
  },

  strike(path) {
    try {
      localStorage.removeItem(Saves.journalKey(path));
    } catch {}
  },

  writeJournal(path, bytes) {
    try {
      let text = bytes && "";
      for (let at = 0; at < bytes?.length; at += 8192) {
        text += String.fromCharCode(...bytes.subarray(at, at + 8192));
      }
      localStorage.setItem(Saves.journalKey(path), JSON.stringify(text));
      return true;
    } catch {
      return false;
    }
  },

  // `bytes` is null for a file that has been deleted.
  keep(path, bytes) {
    const journaled = Saves.writeJournal(path, bytes);
    const fail = () => {
      if (!journaled) Status.warn("This browser is not keeping saves. They last until you leave.");
    };
    try {
      const transaction = Saves.database.transaction(Saves.STORE, "readwrite");
      const store = transaction.objectStore(Saves.STORE);
      bytes ? store.put(bytes, path) : store.delete(path);
      Saves.latest.set(path, transaction);
      if (!journaled) Saves.strike(path); // An older entry would hide this change.
      transaction.oncomplete = () => Saves.latest.get(path) === transaction && Saves.strike(path);
      transaction.onabort = fail;
      transaction.commit?.();
    } catch {
      fail();
    }
  },

  async readDatabase() {
    const result = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const opening = indexedDB.open(Saves.name);
    opening.onupgradeneeded = () => opening.result.createObjectStore(Saves.STORE);
    const late = new Promise((_, reject) => setTimeout(reject, Saves.OPEN_SECONDS * 1000));
    const database = await Promise.race([result(opening), late]);
    const store = database.transaction(Saves.STORE).objectStore(Saves.STORE);
    const [paths, contents] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
    Saves.database = database;
    return paths.map((path, i) => [path, contents[i]]);
  },

  // Returns a Map from paths to their bytes, or to null.
  async read() {
    const stored = await Saves.readDatabase().catch(() => []);
    const journal = Saves.readJournal();
    if (Saves.database) journal.forEach(([path, bytes]) => Saves.keep(path, bytes));
    return new Map([...stored, ...journal]);
  },

  // Puts `files` in Emscripten's file system, and follows it from then on. The runtime writes a
  // save under a hidden name and then renames it, so only renaming and deleting matter.
  attach(FS, files) {
    for (const [path, bytes] of files) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      if (bytes) FS.writeFile(path, bytes);
    }
    const isSave = (path) => path.startsWith(Saves.FOLDER) && !path.includes("/.");
    const { rename, unlink } = FS;
    FS.rename = (from, to) => {
      rename(from, to);
      if (isSave(to)) Saves.keep(to, FS.readFile(to));
      if (isSave(from)) Saves.keep(from, null);
    };
    FS.unlink = (path) => {
      unlink(path);
      if (isSave(path)) Saves.keep(path, null);
    };
  },
};
