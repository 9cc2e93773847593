// What a chapter puts on each screen of its lecture view. The blocks are the page's own elements.
Book.screensOf = (article) => {
  const screens = [];
  const words = (heading) => [...heading.childNodes].filter((n) => !n.matches?.(".headerlink"));
  const isFormula = (block) => block?.matches("div.math");
  const goesOn = (block) => block?.matches("p") && /^[a-z]/.test(block.textContent);
  const GAMES = ".mind-reader, .letters";
  let result = null; // the title of what the next proof proves

  function opening(section) {
    const blocks = [...section.children].filter((block) => block.matches("p:not(.aside), ul, ol"));
    const asks = (block) => [...block.querySelectorAll("strong")].some((s) => /\?/.test(s.textContent));
    const end = Math.max(0, blocks.findIndex(asks)) + 1;
    const title = words(section.querySelector("h1"));
    screens.push({ kind: "question", title, blocks: blocks.slice(0, end) });
    return blocks.slice(0, end);
  }

  /** Between the boxes, a lecture needs the formulas, the lists, and what sets up a term or a result. */
  function isWanted(block) {
    const [before, after] = [block.previousElementSibling, block.nextElementSibling];
    if (isFormula(block)) return true;
    const isList = (each) => each?.matches("ul, ol") && !each.parentNode.querySelector("h1"); // not the aims
    if (isList(block)) return true;
    if (!block.matches("p:not(.aside)")) return false;
    const defines = block.querySelector(".defines, strong") || /^(Write|Let|Call) /.test(block.textContent);
    const setsUp = isList(after) || (after?.matches(".proof:not(#proof)") && block.querySelector(".math"));
    return setsUp || isFormula(after) || (isFormula(before) && goesOn(block)) || defines;
  }

  function box(block, place) {
    if (block.id === "proof") {
      const title = result ? ["Proof of ", ...result.map((n) => n.cloneNode(true))] : ["Proof"];
      const lead = block.querySelector("p")?.firstChild;
      if (lead?.data) lead.data = lead.data.replace(/^Proof\.\s*/, "");
      return { kind: "proof", place, title, blocks: [...block.children] };
    }
    const title = words(block.querySelector(".admonition-title"));
    if (!block.matches(".definition, .remark, .example")) result = title;
    const blocks = [...(block.querySelector("section")?.children ?? [])];
    return { kind: "result", place, title, blocks, id: block.id };
  }

  function visit(section, place) {
    const title = words(section.querySelector(":scope > :is(h1, h2, h3, h4, h5, h6)"));
    const name = title.at(-1).textContent;
    if (name === "Exercises" || name === "Sources") return;
    const shown = place ? [] : opening(section);
    const here = section.querySelector(":scope > h2") ? title : place;
    let prose = null;
    for (const block of section.children) {
      const summary = name === "Summary" && block.matches("p, ul, ol, div.math, div:has(> table)");
      if (shown.includes(block)) continue;
      if (summary || isWanted(block)) {
        if (!prose) {
          prose = { kind: "prose", place: here === title ? null : here, title, blocks: [] };
          screens.push(prose);
        }
        prose.blocks.push(block);
        continue;
      }
      const count = screens.length;
      if (block.matches("section")) visit(block, here ?? title);
      else if (block.matches("div.proof")) screens.push(box(block, here));
      else {
        for (const each of block.querySelectorAll(`.explorer, ${GAMES}, .picture, .output > img`)) {
          if (each.parentNode.closest(".explorer")) continue;
          const kind = each.matches(GAMES) ? "game" : "figure";
          screens.push({ kind, place: here ?? title, blocks: [each] });
        }
      }
      if (screens.length > count) prose = null;
    }
  }

  visit(article.querySelector("section"), null);
  return screens;
};
