import MarkdownIt from 'markdown-it';
import { h, type ComponentChild } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { Highlight, matchesIn } from './marked';

// The parser's tokens become elements directly. No HTML is ever made from trace text, so none can be smuggled in.
let parser: ReturnType<typeof MarkdownIt> | undefined;
type Token = ReturnType<NonNullable<typeof parser>['parse']>[number];

/** Unicode noncharacters, which carry a highlight's ends through the parser, across emphasis and list items. */
const OPEN = '\uFDD0';
const CLOSE = '\uFDD1';
const ENDS = /([\uFDD0\uFDD1])/;

function withHighlightEnds(text: string, pattern: RegExp | undefined): string {
  let result = '';
  let done = 0;
  for (const match of matchesIn(text, pattern)) {
    // Markup at either end stays outside, or it would no longer be read as markup.
    let { start, end } = match;
    while (start < end && /[\s#>*_`|+-]/.test(text.charAt(start))) start++;
    while (start < end && /[\s*_`|]/.test(text.charAt(end - 1))) end--;
    if (start === end) continue;
    result += text.slice(done, start) + OPEN + text.slice(start, end) + CLOSE;
    done = end;
  }
  return result + text.slice(done);
}

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? '');

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (/^h\d$/.test(token.tag)) return <p class="heading">{children}</p>;
  if (token.tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
  if (token.tag !== 'a') return h(token.tag, null, children);
  const href = attribute(token, 'href').replace(/%EF%B7%9[01]/g, '');
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return [children, ` (${href})`];
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function toElements(source: string): ComponentChild[] {
  let marking = false;
  const words = (text: string) =>
    text.split(ENDS).map((part) => {
      if (part !== OPEN && part !== CLOSE) return marking && part ? <mark>{part}</mark> : part;
      marking = part === OPEN;
      return null;
    });

  const leaf = (token: Token): ComponentChild => {
    switch (token.type) {
      case 'inline':
        return build(token.children ?? []);
      case 'code_inline':
        return <code>{words(token.content)}</code>;
      case 'fence':
      case 'code_block':
        return <pre>{words(token.content)}</pre>;
      case 'softbreak':
      case 'hardbreak':
        return <br />;
      case 'hr':
        return <hr />;
      case 'image':
        return (
          <span class="muted" title={attribute(token, 'src').slice(0, 300)}>
            [image{token.content && ': '}
            {words(token.content)}]
          </span>
        );
      default:
        return words(token.content);
    }
  };

  const build = (tokens: readonly Token[]): ComponentChild[] => {
    let children: ComponentChild[] = [];
    const open: { token: Token; siblings: ComponentChild[] }[] = [];
    for (const token of tokens) {
      const closed = token.nesting < 0 ? open.pop() : undefined;
      if (closed) {
        closed.siblings.push(container(closed.token, children));
        children = closed.siblings;
      } else if (token.nesting > 0) {
        open.push({ token, siblings: children });
        children = [];
      } else children.push(leaf(token));
    }
    return children;
  };

  // A reference definition would vanish from the page, and nothing that an agent said may be hidden.
  parser ??= MarkdownIt({ html: false }).disable('reference');
  return build(parser.parse(source, {}));
}

export function Markdown({ text }: { text: string }) {
  const pattern = useContext(Highlight);
  return useMemo(() => <div class="markdown">{toElements(withHighlightEnds(text, pattern))}</div>, [text, pattern]);
}
