// A student's files. The browser stores those that were saved, and they hide the site's own.

export const EARLIER = "earlier"; // the folder, beside a file, of the copies that it has replaced

/** What a file says, without the outputs and the metadata that opening a notebook changes. */
export function gist(file) {
  const cells = file.content?.cells;
  if (cells) return JSON.stringify(cells.map((cell) => [cell.source].flat().join("")));
  return JSON.stringify(file.content);
}

/** The local time, as a file's name can hold it. */
export function timeForName() {
  return new Date().toLocaleString("sv-SE").replaceAll(":", ".");
}

export class Drive {
  constructor(lab, contents, documents) {
    this.lab = lab;
    this.paths = lab.coreutils.PathExt;
    this.contents = contents;
    this.documents = documents;
    this.site = lab.coreutils.PageConfig.getBaseUrl();
  }

  /** A file with its content, or null. */
  read(path) {
    return this.contents.get(path, { content: true }).catch(() => null);
  }

  async write(path, { type, format, content }) {
    await this.makeFolder(this.paths.dirname(path));
    await this.contents.save(path, { type, format, content });
  }

  async makeFolder(path) {
    if (!path || (await this.contents.get(path).catch(() => null))) return;
    const parent = this.paths.dirname(path);
    await this.makeFolder(parent);
    const made = await this.contents.newUntitled({ path: parent, type: "directory" });
    await this.contents.rename(made.path, path);
  }

  /** The document that is open at a path, if any is. */
  opened(path) {
    const widget = this.documents.findWidget(path, null);
    return widget && this.documents.contextForWidget(widget);
  }

  /** The site's own version of a file as it is today, or null. */
  async handedOut(path, format = "json") {
    const address = `${this.site}files/${this.lab.coreutils.URLExt.encodeParts(path)}`;
    const reply = await fetch(address, { cache: "no-cache" }).catch(() => null);
    if (!reply?.ok) return null;
    if (format === "json") return { content: await reply.json().catch(() => null) };
    if (format === "text") return { content: await reply.text() };
    const bytes = new Uint8Array(await reply.arrayBuffer());
    return { content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }

  /** Whether a file holds anything that the site could not give again. */
  async isWork(file) {
    const given = await this.handedOut(file.path, file.format);
    return !given || gist(given) !== gist(file);
  }

  /** Every file of the student's below a folder. */
  async allWork(folder = "") {
    const found = [];
    for (const { path, type } of (await this.contents.get(folder, { content: true })).content) {
      const file = await this.contents.get(path, { content: type !== "directory" });
      if (type === "directory") found.push(...(await this.allWork(path)));
      else if (await this.isWork(file)) found.push(file);
    }
    return found;
  }

  /** Whether another tab has saved an open document since this one did. */
  async isSavedElsewhere(context) {
    const stored = await this.contents.get(context.path).catch(() => null);
    return stored !== null && stored.last_modified > context.contentsModel.last_modified;
  }

  /** Keep a version of the file at `path` that is not to stay there, and say where. */
  async keep(path, version) {
    const ending = this.paths.extname(path);
    const name = `${this.paths.basename(path, ending)} ${timeForName()}${ending}`;
    const copy = this.paths.join(this.paths.dirname(path), EARLIER, name);
    await this.write(copy, version);
    return copy;
  }

  /** Put a version in a file's place, and on the screen. */
  async replace(path, version) {
    await this.write(path, version);
    await this.opened(path)?.revert();
  }

  /** JupyterLab asks before it overwrites if a rename is refused, but JupyterLite refuses none. */
  askBeforeRenamingOverWork() {
    const rename = this.contents.rename.bind(this.contents);
    this.contents.rename = async (from, to) => {
      const there = from === to ? null : await this.read(to);
      if (there && (await this.isWork(there))) {
        await this.keep(to, there); // a second press of Enter would answer yes
        const conflict = new Response(null, { status: 409 });
        throw new this.lab.services.ServerConnection.ResponseError(conflict, `${to} exists`);
      }
      return rename(from, to);
    };
  }
}
