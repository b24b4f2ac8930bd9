// The people who sign in.

import {get, post} from '../common/api.js';
import {button, dropdown, field, input, PRIMARY, QUIET, tag} from '../common/controls.js';
import {ask} from '../common/dialogs.js';
import {block, paragraph} from '../common/dom.js';
import {page, table} from '../common/lists.js';
import {refresh} from '../common/router.js';
import {minute, spelled} from '../common/words.js';

/**
 * @typedef {object} User
 * @property {number} user
 * @property {string} name
 * @property {string} role
 * @property {boolean} disabled
 * @property {boolean} must_change_password
 * @property {string|null} last_sign_in
 * @property {string|null} locked_until
 */

export const ROLES = {
    examiner: 'Examiner: works cases, verifies',
    booking: 'Booking: enrols and searches people',
    reader: 'Reader: reads cases and people',
    search: 'Search: as an examiner',
    enroll: 'Enroll: examines and enrols',
    admin: 'Admin: examines, enrols and erases',
};
const USER_ROLES = {...ROLES, manager: 'Manager: accounts, audit log, erasure'};

/** @param {boolean} required */
const passwordFields = required => [
    field(
        required ? 'First password' : 'New password, if they need one',
        input('password', {type: 'password', required, autocomplete: 'new-password'}),
    ),
    paragraph('muted', 'They must change it when they sign in.'),
];

async function addUser() {
    const body = [
        field('Name, as reports will give it', input('name', {required: true})),
        field('Role', dropdown('role', USER_ROLES)),
        ...passwordFields(true),
    ];
    if (await ask({title: 'New user', verb: 'Add', body}, answers => post('users', answers)))
        refresh();
}

/** @param {User} user */
async function editUser({user, name, role}) {
    const body = [
        field('Role', Object.assign(dropdown('role', USER_ROLES), {value: role})),
        ...passwordFields(false),
    ];
    if (await ask({title: name, verb: 'Save', body}, answers => post(`users/${user}`, answers)))
        refresh();
}

/** @param {User} user */
function userRow(user) {
    const {disabled, locked_until: locked} = user;
    const change = (/** @type {Fields} */ fields) => () =>
        post(`users/${user.user}`, fields).then(refresh);
    const state = disabled
        ? tag('Disabled')
        : locked
          ? tag('Locked', 'caution')
          : user.must_change_password
            ? tag('Must change password')
            : 'Active';
    return [
        user.name,
        spelled(user.role),
        user.last_sign_in ? minute(user.last_sign_in) : 'Never',
        state,
        block(
            'row end',
            locked && button('Unlock', change({unlock: true}), QUIET),
            button('Edit…', () => editUser(user), QUIET),
            button(disabled ? 'Enable' : 'Disable', change({disabled: !disabled}), QUIET),
        ),
    ];
}

export async function usersScreen() {
    const {users} = await get('users');
    return page(
        'Users',
        [button('New user…', addUser, PRIMARY)],
        block('card', table(['Name', 'Role', 'Last sign-in', 'State', ''], users.map(userRow))),
    );
}
