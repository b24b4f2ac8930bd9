import {get, json} from './api.js';
import {find} from './dom.js';
import {Latest} from './latest.js';
import {attempt} from './notices.js';

const PAGE_SIZE = 24;

/** Pages through a list that the server gives from a cursor on. */
export class Pager {
    /** @type {Fields} */
    #filter = {};
    /** @type {(string|number)[]} The cursors of the pages after the first, up to this one. */
    #trail = [];
    #latest = new Latest();

    /**
     * @param {HTMLElement} bar Holds the buttons and the page's number.
     * @param {string} route Also the key of the list in its answer.
     * @param {(items: any[]) => void} show
     */
    constructor(bar, route, show) {
        this.route = route;
        this.show = show;
        this.number = find('output', HTMLOutputElement, bar);
        this.previous = find('[name=previous]', HTMLButtonElement, bar);
        this.next = find('[name=next]', HTMLButtonElement, bar);
        this.previous.onclick = () => this.#load(this.#trail.slice(0, -1));
    }

    /** @param {Fields} filter */
    restart(filter) {
        this.#filter = filter;
        this.#trail = [];
        return this.refresh();
    }

    refresh() {
        return this.#load(this.#trail);
    }

    /**
     * @param {(string|number)[]} trail
     * @returns {Promise<void>}
     */
    #load(trail) {
        return attempt(async () => {
            const fields = {...this.#filter, after: trail.at(-1), limit: PAGE_SIZE};
            const page = await this.#latest.run(signal => json(get(this.route, fields, {signal})));
            const items = page[this.route];
            if (items.length === 0 && trail.length > 0) return this.#load(trail.slice(0, -1));
            this.#trail = trail;
            this.number.value = `Page ${trail.length + 1}`;
            this.previous.disabled = trail.length === 0;
            this.next.disabled = page.next === null;
            this.next.onclick = () => this.#load([...trail, page.next]);
            this.show(items);
        });
    }
}
