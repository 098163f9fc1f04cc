import type { FoldingRange } from 'vscode-languageserver';
import type { SourceFile } from './source-file';

/** By indentation, which also works in broken YAML. A list may stand at the indentation of its key. */
export function foldingRanges(file: SourceFile, limit = Infinity): FoldingRange[] {
  const ranges: (FoldingRange & { level: number })[] = [];
  const open: { depth: number; line: number }[] = [];
  let lastLine = 0;
  const closeFrom = (depth: number) => {
    for (let top = open.at(-1); top && top.depth >= depth; top = open.at(-1)) {
      open.pop();
      if (lastLine > top.line) ranges.push({ startLine: top.line, endLine: lastLine, level: open.length });
    }
  };
  file.document.text.split('\n').forEach((text, line) => {
    const indent = text.search(/\S/);
    if (indent < 0 || text[indent] === '#') return;
    const depth = indent + (/^-(\s|$)/.test(text.slice(indent, indent + 2)) ? 0.5 : 0);
    closeFrom(depth);
    open.push({ depth, line });
    lastLine = line;
  });
  closeFrom(0);
  // Where the editor takes only so many, the outer ones matter most.
  return ranges
    .sort((a, b) => a.level - b.level)
    .slice(0, limit)
    .sort((a, b) => a.startLine - b.startLine)
    .map(({ startLine, endLine }) => ({ startLine, endLine }));
}
