const PYTORCH = /^(?:(?:torch|torch_npu|nn|functional|f|ops|aten|tensor)(?:\.|::))+/;
const ACLNN = /^aclnn_?(?:inplace)?(.+?)(?:getworkspacesize)?$/;

/**
 * Give all spellings of a name one form, as `folded` in operators/names.py does when the site is built.
 * @param {string} name
 */
export function folded(name) {
  const plain = name.normalize("NFKC").trim().toLowerCase();
  return plain
    .replace(PYTORCH, "torch")
    .replace(ACLNN, "aclnn$1")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * Tell whether a folded name has `part` in it. A library's prefix counts only at the start.
 * @param {string} name
 * @param {string} part
 */
export const holds = (name, part) => name.startsWith(part) || name.replace(/^(aclnn|torch)/, "").includes(part);
