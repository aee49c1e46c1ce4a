// Keeps the workbench's conversation through a reload. Its inputs may be secret, so the tab's storage gets them only
// encrypted, under a key that lasts as long as the server's process.

const ITEM = "gatherflow:workbench";

/** @param {number[]} bytes */
function keyOf(bytes) {
  return crypto.subtle.importKey("raw", new Uint8Array(bytes), "AES-GCM", false, ["encrypt", "decrypt"]);
}

/**
 * @param {object} value
 * @param {number[]} key
 */
export async function seal(value, key) {
  try {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const text = new TextEncoder().encode(JSON.stringify(value));
    const sealed = new Uint8Array(await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await keyOf(key), text));
    sessionStorage.setItem(ITEM, btoa(Array.from([...iv, ...sealed], (byte) => String.fromCharCode(byte)).join("")));
  } catch {
    // The browser forbids storage, or it is full. What was kept before stays.
  }
}

/**
 * @template Value
 * @param {number[]} key
 * @returns {Promise<Value | undefined>} Nothing if none was kept, or it was kept under another key.
 */
export async function unseal(key) {
  try {
    const bytes = Uint8Array.from(atob(sessionStorage.getItem(ITEM) ?? ""), (byte) => byte.charCodeAt(0));
    const text = await crypto.subtle.decrypt({ name: "AES-GCM", iv: bytes.slice(0, 12) }, await keyOf(key), bytes.slice(12));
    return JSON.parse(new TextDecoder().decode(text));
  } catch {
    return undefined;
  }
}
