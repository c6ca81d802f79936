// The code editor. It is a bundle of its own, which only pages with cells load.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The theme's own colours for code, so that the editor follows it into the dark.
const COLOURS = HighlightStyle.define(
  Object.entries({
    keyword: [tags.keyword, tags.bool, tags.null],
    string: [tags.string],
    number: [tags.number],
    comment: [tags.comment],
    operator: [tags.operator, tags.punctuation],
    function: [tags.function(tags.definition(tags.variableName))],
  }).map(([name, tag]) => ({ tag, color: `var(--md-code-hl-${name}-color)` })),
);

/** @param {{ code: string, label: string, onEdit: () => void, onRun: () => void }} settings */
export function createEditor({ code, label, onEdit, onRun }) {
  const run = () => {
    onRun();
    return true;
  };
  const view = new EditorView({
    doc: code,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(COLOURS),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      highlightSpecialChars(),
      indentOnInput(),
      indentUnit.of("    "),
      EditorState.tabSize.of(4),
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ],
  });
  return {
    element: view.dom,
    get code() {
      return view.state.doc.toString();
    },
    set code(insert) {
      if (insert !== this.code) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
  };
}
