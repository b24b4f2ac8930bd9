// The tokens that programs use.

import {get, post} from '../common/api.js';
import {button, dropdown, field, input, PRIMARY, QUIET, tag} from '../common/controls.js';
import {ask, confirmLoss, present} from '../common/dialogs.js';
import {block, paragraph, span} from '../common/dom.js';
import {page, table} from '../common/lists.js';
import {refresh} from '../common/router.js';
import {ROLES} from './users.js';
import {minute, spelled} from '../common/words.js';

/**
 * @typedef {object} Token
 * @property {number|null} token
 * @property {string} name
 * @property {string} role
 * @property {string|null} expires
 * @property {string|null} last_used
 * @property {string|null} revoked
 */

async function issueToken() {
    const body = [
        field('Name of the program', input('name', {required: true})),
        field('Role', dropdown('role', ROLES)),
        field(
            'Days that it lasts',
            input('days', {type: 'number', min: '1', placeholder: 'Until it is revoked'}),
        ),
    ];
    let secret = '';
    if (
        !(await ask(
            {title: 'New token', verb: 'Issue', body},
            async answers => ({secret} = await post('tokens', answers)),
        ))
    )
        return;
    await refresh();
    present(
        {title: 'Copy the token now', size: 'medium'},
        paragraph('digest secret', secret),
        paragraph('muted', 'It is never shown again.'),
    );
}

/** @param {Token} listed */
function tokenRow({token, name, role, expires, last_used, revoked}) {
    const revoke = async () =>
        (await confirmLoss(
            {
                title: 'Revoke this token?',
                consequence: `${name} is refused from now on.`,
                verb: 'Revoke',
            },
            () => post(`tokens/${token}/revoke`),
        )) && refresh();
    const action = revoked
        ? tag('Revoked')
        : token
          ? button('Revoke…', revoke, QUIET)
          : span('muted', 'Set where the server starts');
    return [
        name,
        spelled(role),
        last_used && minute(last_used),
        expires ? minute(expires) : 'Never',
        action,
    ];
}

export async function tokensScreen() {
    const {tokens} = await get('tokens');
    return page(
        'Tokens',
        [button('New token…', issueToken, PRIMARY)],
        paragraph('muted', 'Tokens are for programs. People sign in with a name and a password.'),
        block(
            'card',
            table(
                ['Name', 'Role', 'Last used', 'Expires', ''],
                tokens.map(tokenRow),
                'There are no tokens.',
            ),
        ),
    );
}
