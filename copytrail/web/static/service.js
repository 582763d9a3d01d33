// The pages work without this. It refuses an upload that is too large before it is sent, and keeps progress fresh.

const REFRESH_AFTER = 2000; // milliseconds
const CONTROLS = 'a, button';

for (const field of document.querySelectorAll('input[type=file]')) {
  field.addEventListener('change', () => {
    const bytes = [...field.files].reduce((sum, file) => sum + file.size, 0);
    const isTooMuch = field.files.length > field.dataset.files || bytes > field.dataset.megabytes * 2 ** 20;
    field.setCustomValidity(isTooMuch ? field.dataset.refusal : '');
    field.reportValidity();
  });
}

// A second press would send the files twice.
for (const form of document.querySelectorAll('form[data-sending]')) {
  const button = form.querySelector('button');
  const label = button.textContent;
  const show = (disabled, textContent) => {
    for (const each of form.querySelectorAll('button')) each.disabled = disabled;
    button.textContent = textContent;
  };
  form.addEventListener('submit', () => setTimeout(show, 0, true, form.dataset.sending)); // a disabled button's value is not sent
  addEventListener('pageshow', () => show(false, label));
}

for (const field of document.querySelectorAll('.secret input')) field.addEventListener('focus', () => field.select());

// The service keeps UTC, and a deadline must be read and typed by the user's own clock.
function showLocalTimes() {
  for (const time of document.querySelectorAll('time[datetime]:not([title])')) {
    const moment = new Date(time.dateTime);
    time.title = time.textContent;
    const local = moment.toLocaleString(document.documentElement.lang, { dateStyle: 'medium', timeStyle: 'long' });
    if (moment.getTimezoneOffset()) time.textContent = `${local} (${time.title})`;
  }
}

showLocalTimes();

for (const field of document.querySelectorAll('input[type=datetime-local]')) {
  const minutesEast = (moment) => -moment.getTimezoneOffset();
  if (field.defaultValue) {
    const moment = new Date(`${field.defaultValue}Z`);
    field.value = new Date(moment.getTime() + minutesEast(moment) * 60000).toISOString().slice(0, 16);
  }
  field.form.querySelector('[data-zone]').textContent = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // The offset is that of the chosen day, which summer time may change.
  field.form.addEventListener('submit', () => { field.form.minutes_east.value = field.value ? minutesEast(new Date(field.value)) : 0; });
}

// What a learning platform waits for at the end of deep linking, and of a registration.
document.querySelector('form[data-automatic]')?.submit();
document.querySelector('[data-registered]')?.addEventListener('click', () => (opener ?? parent).postMessage({ subject: 'org.imsglobal.lti.close' }, '*'));

const destination = (control) => (control.form ? `${control.form.getAttribute('action')} ${[...new FormData(control.form).values()].slice(1)}` : control.getAttribute('href'));

async function refresh() {
  const shown = document.getElementById('live');
  if (!document.hidden && !shown.matches(':active')) {
    const response = await fetch(location.href).catch(() => null);
    const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), 'text/html').getElementById('live');
    if (fresh) {
      const focused = shown.contains(document.activeElement) && destination(document.activeElement);
      for (const details of shown.querySelectorAll('details[id][open]')) fresh.querySelector(`#${details.id}`)?.setAttribute('open', '');
      shown.replaceWith(fresh);
      showLocalTimes();
      [...fresh.querySelectorAll(CONTROLS)].find((control) => destination(control) === focused)?.focus({ preventScroll: true });
    }
  }
  refreshSoon();
}

function refreshSoon() {
  if (document.querySelector('#live[data-busy]')) setTimeout(refresh, REFRESH_AFTER);
}

refreshSoon();
