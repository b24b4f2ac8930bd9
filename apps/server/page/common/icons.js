// Line icons, each one path on a square of 20.

const PATHS = {
    select: 'M5 3v13l3.5-3.5 2.5 5 2-1-2.5-5H15z',
    outline: 'm3 8 7-5 7 4-2 10H6z',
    ending: 'M3.5 13a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0m6-2.5L17 3',
    bifurcation: 'm7 8.5 4.5 4.5L7 17.5 2.5 13zm2.5 2L17 3',
    core: 'M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0m4.5 0a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0',
    delta: 'm10 3.5 7 12.5H3z',
    pair: 'M2 10a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0m5 0h6a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0',
    erase: 'm11 3 6 6-8 8H6l-3.5-4zM7 8l6 5.5M9 17h8',
    clarity: 'M3 3h14v14H3zm0 7 7-7M3 17 17 3m-7 14 7-7',
    tip: 'M4 18V9a6 6 0 0 1 12 0v9m-6-1V8m-3 3 3-3 3 3',
    ruler: 'M2 6h16v8H2zm4 0v3m4-3v4.5M14 6v3',
    undo: 'M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9',
    redo: 'm13 4 4 4-4 4m4-4H8a4 4 0 0 0 0 8h3',
    minus: 'M5 10h10',
    plus: 'M5 10h10m-5-5v10',
    fit: 'M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4',
    left: 'M4 3.5v4h4m-4 0a6.3 6.3 0 1 1 0 5',
    right: 'M16 3.5v4h-4m4 0a6.3 6.3 0 1 0 0 5',
    mirror: 'M10 2v16M7 6l-4.5 8H7zm6 0 4.5 8H13z',
    invert: 'M3.5 10a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M10 3.5v13m2-12.5v12m2-11v10',
    markup: 'M2 10s3-5.5 8-5.5 8 5.5 8 5.5-3 5.5-8 5.5S2 10 2 10m6 0a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
    adjust: 'M3 6h8m4 0h2M3 14h2m4 0h8M13 3.5v5M7 11.5v5',
    close: 'm5 5 10 10m0-10L5 15',
    lock: 'M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
    const SVG = 'http://www.w3.org/2000/svg';
    const drawing = document.createElementNS(SVG, 'svg');
    drawing.setAttribute('viewBox', '0 0 20 20');
    drawing.ariaHidden = 'true';
    drawing.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', PATHS[name]);
    return drawing;
}
