"""OpenID Connect against a provider, and LDAP against slapd, both on loopback."""

import re

import pytest

from tests.support.campus import hand_in, shown
from tests.support.service import OWN, PASSWORD, Client, Service, borrowed, parts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]


def role(client):
    pages = {"administrator": "/admin/examiners", "examiner": "/assignments/new", "student": "/my/"}
    replies = {name: client.request("GET", path, allow_redirects=False) for name, path in pages.items()}
    return next((name for name, reply in replies.items() if reply.status_code == 200), None)


def with_password(service, name, password):
    client = Client(service.url)
    client.response = client.post("/login", username=name, password=password)
    return client


def test_groups_give_the_role_at_each_sign_in_and_none_gives_a_student(campus):
    assert role(campus.signed_on("known")) == "student"
    assert role(campus.signed_on("operator", groups=["operators"])) == "administrator"
    lecturer = campus.signed_on("lecturer", groups=["library", "lecturers"])
    program, assignment = lecturer.program(), lecturer.assignment("Before leaving")
    assert (role(lecturer), program.get("/api/v1/checks").status_code) == ("examiner", 200)
    campus.signed_on("lecturer", groups=["lecturers-emeritus"])
    assert (role(lecturer), program.get("/api/v1/checks").status_code) == ("student", 401)
    assert lecturer.get(assignment).status_code == 403
    campus.admin.press("/admin/examiners", "Disable", "lecturer")
    assert "disabled" in shown(campus.signed_on("lecturer", groups=["lecturers"]).response)


def test_only_the_subject_links_an_account(campus):
    local = campus.examiner("linker@university.test")
    assignment = local.assignment("Kept across the move")
    claims = dict.fromkeys(("name", "email", "preferred_username"), "linker@university.test")
    assert campus.signed_on("namesake", groups=["lecturers"], **claims).get(assignment).status_code == 404
    assert campus.signed_on("namesake", "/account/link", local).response.status_code == 409
    campus.signed_on("the linker", "/account/link", local)
    assert campus.signed_on("the linker", name="A New Surname").get(assignment).ok
    assert with_password(campus, "linker@university.test", PASSWORD).get(assignment).ok


def test_an_answer_for_another_browser_or_a_second_time_is_refused(campus):
    client, other = Client(campus.url), Client(campus.url)
    asked = client.get("/sso/", next="//elsewhere.invalid/").url
    assert "code_challenge=" in asked
    answer = client.request("POST", asked, data={"sub": "careful"}, allow_redirects=False).headers["Location"]
    assert (other.get(answer).status_code, role(other)) == (403, None)
    assert client.request("GET", answer, allow_redirects=False).headers["Location"] == "/"
    assert client.get(answer).status_code == 403
    assert other.request("POST", other.get("/sso/").url, data={"action": "deny"}).status_code == 403


def test_the_directory_gives_roles_and_links_by_the_entrys_id(campus, directory):
    dn = directory.add_user("ivanova", "Анна Иванова", "пароль Анны")
    directory.add_user("admin", "Another Admin", "not the local one's")
    directory.add(f"cn=lecturers,{directory.BASE}", objectClass=["groupOfNames"], cn=["lecturers"], member=[dn])
    lecturer = with_password(campus, "Ivanova", "пароль Анны")
    assert (role(lecturer), "Анна Иванова" in lecturer.response.text) == ("examiner", True)
    assert role(with_password(campus, "admin", "not the local one's")) == "student"
    assert role(with_password(campus, "admin", PASSWORD)) == "administrator"
    for name, password in (("ivanova", "wrong"), ("ivanova", ""), ("ivan*", "пароль Анны"), ("*)(", "x")):
        assert role(with_password(campus, name, password)) is None

    assignment = lecturer.assignment("Of the first Ivanova")
    assert with_password(campus, "ivanova", "пароль Анны").get(assignment).ok
    directory.delete(dn)
    directory.add_user("ivanova", "Анна Иванова", "a successor's")
    assert with_password(campus, "ivanova", "a successor's").get(assignment).status_code == 404


def test_wrong_passwords_lock_and_a_directory_that_is_down_says_so(campus, directory):
    directory.add_user("guessed", "Much Guessed", "right")
    for name in ("guessed", "GUESSED", "guessed", " guessed", "ｇuessed"):
        with_password(campus, name, "wrong")
    assert with_password(campus, "guessed", "right").response.status_code == 429
    directory.stop()
    try:
        assert "does not answer" in shown(with_password(campus, "anybody", "right").response)
        assert role(with_password(campus, "admin", PASSWORD)) == "administrator"
    finally:
        directory.start()


def test_a_student_number_makes_one_student_of_two_accounts(campus, directory):
    examiner = campus.signed_on("number teacher", groups=["lecturers"])
    assignment = examiner.assignment("By address", is_open="on", drafts=0)
    path = re.search(r"/my/\w{32}/", examiner.get(assignment).text)[0]
    student = campus.signed_on("numbered", f"/sso/?next={path}", name="Num Bered", university={"number": 20417})
    assert student.response.url.endswith(path)
    receipt = hand_in(student, {"a.txt": parts("numbered")}, path).url
    directory.add_user("numbered", "Num Bered", "right", employeeNumber=["20417"])
    directory.add_user("unnumbered", "Num Bered", "right")
    assert with_password(campus, "unnumbered", "right").get(receipt).status_code == 404
    again = with_password(campus, "numbered", "right")
    assert again.get(receipt).ok
    hand_in(again, {"a.txt": parts("numbered", "again")}, path)
    assert list(examiner.table(assignment)) == ["Num Bered"]


def test_student_groups_shut_others_out_and_an_untrusted_directory_gets_no_password(campus, directory, tmp_path):
    directory.add_user("careful", "Care Ful", "right")
    (other := tmp_path / "other").mkdir()
    settings = {
        name.removeprefix("COPYTRAIL_"): one for name, one in campus.env.items() if re.search("_(OIDC|LDAP)_", name)
    }
    settings |= {"STUDENT_GROUPS": "enrolled", "LDAP_CA_FILE": type(directory)(other).certificate}
    with type(campus)(tmp_path / "home", **settings).serve("--no-worker") as strict:
        strict.provider = campus.provider
        assert role(strict.signed_on("enrolled", groups="enrolled")) == "student"
        assert "in no group" in shown(strict.signed_on("Alumnus Outside").response)
        assert strict.holds("Alumnus Outside") == []
        assert "does not answer" in shown(with_password(strict, "careful", "right").response)


def test_half_a_setting_stops_the_start(tmp_path, directory):
    with Service(tmp_path, LDAP_URL=directory.url) as service:
        result = service.run("serve", "--port", 0)
    assert (result.returncode, "COPYTRAIL_LDAP_BASE" in result.stderr) == (2, True)


def test_a_number_that_two_users_of_one_provider_have_proves_nothing(campus):
    examiner = campus.examiner("filler-giver")
    assignment = examiner.assignment("Fillers", is_open="on", drafts=0)
    address = re.search(r"/my/\w{32}/", examiner.get(assignment).text)[0]
    first, second = (campus.signed_on(name, university={"number": "0"}) for name in ("Filler One", "Filler Two"))
    receipt = hand_in(first, {"private.txt": parts("fillers")}, address)
    assert "private.txt" not in second.get(address).text
    assert second.get(receipt.url).status_code == 404
    hand_in(second, {"copy.txt": parts("fillers")}, address)
    assert borrowed(examiner.table(assignment))["Filler Two"] == 100
    campus.admin.press("/admin/people?q=Filler+One", "Erase the person")
    assert list(examiner.table(assignment)) == ["Filler Two"]


def test_an_account_that_was_made_anew_with_the_same_name_and_number_is_the_same_student(campus):
    examiner = campus.examiner("welcomer")
    for subject in ("before the break", "after the break"):
        assignment = examiner.assignment(subject, is_open="on", drafts=0)
        student = campus.signed_on(subject, name="Re Turner", university={"number": "5150"})
        hand_in(student, {"a.txt": parts("returner")}, re.search(r"/my/\w{32}/", examiner.get(assignment).text)[0])
        rows = examiner.table(assignment)
    assert rows["Re Turner"][0][OWN] == "100.0%"
