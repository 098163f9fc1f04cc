/** Each of these matches just the digits of an item's number. */
const LINE_START = /(?<=^[ \t>#*_•-]{0,12})\d{1,3}(?=[.):](?!\d)|\uFE0F?\u20E3|[*_]{0,3} [-–—] [^\d$])/gm;
const BRACKETED = /(?<=(?:[:;,.] |\band |\bor )\(?)\d(?=\) )|(?<= \()\d{1,2}(?=\)[*_]{0,3} )/g;
const LABELLED = /(?<=\b(?:step|option|tip|phase) |(?<!\w)#)\d{1,2}(?![.,]?\d|\w)/gi;
const IN_A_LINE = /(?<= )\d{1,2}(?=\. \S)/g;
const FIRST_CELL = /(?<=^\| {0,8})\d{1,3}(?= {0,8}\|)/gm;

/** Where the digits of list markers start. They must count up from 1, so "42. That is all" is no list. */
export function listMarkers(text: string): Set<number> {
  const forms = [LINE_START, BRACKETED, LABELLED];
  if (/(?:^|: )1\. .{1,300}? 2\. /m.test(text)) forms.push(IN_A_LINE);
  if (/^\| *(?:#|No\.?|Rank|Step|Option) *\|/im.test(text)) forms.push(FIRST_CELL);
  const candidates = forms.flatMap((form) => [...text.matchAll(form)]).sort((a, b) => a.index - b.index);

  const starts = new Set<number>();
  let highest = 0;
  for (const { 0: digits, index } of candidates) {
    if (Number(digits) > highest + 1 || Number(digits) === 0) continue;
    highest = Math.max(highest, Number(digits));
    starts.add(index);
  }
  return starts;
}
