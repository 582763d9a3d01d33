"""LTI 1.3 against a platform on loopback that signs with real keys."""

import time

import jwt
import pytest
from lxml import html

from tests.support.campus import CLAIM, DEEP_LINKING, LtiPlatform, hand_in, new_key, shown
from tests.support.service import Client, parts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]


def is_signed_in(client):
    return client.request("GET", "/my/", allow_redirects=False).status_code == 200


def test_launches_make_the_course_the_assignment_and_the_person_once(lms):
    student = lms.launch("Early Bird", course="first")  # before any teacher has been there
    teacher = lms.launch("First Teacher", "Instructor", course="first")
    hand_in(student, {"essay.txt": parts("early bird")})
    hand_in(lms.launch("Early Bird", course="first", name="Early Wren"), {"essay.txt": parts("early wren")})
    assert list(teacher.table(teacher.landed)) == ["Early Wren"]
    lms.launch("Early Bird", course="first", link="second")
    assert [shown(teacher.get("/")).count(f"Task {link}Course first") for link in ("essay", "second")] == [1, 1]


@pytest.mark.parametrize(
    ("changed", "signing"),
    [
        ({"exp": 1_000_000_000}, {}),
        ({"exp": None}, {}),
        ({"iat": int(time.time()) + 10**6}, {}),
        ({"aud": "another tool"}, {}),
        ({"aud": ["tool", "another tool"]}, {}),
        ({"azp": "another tool"}, {}),
        ({"iss": "another platform"}, {}),
        ({"nonce": "of another launch"}, {}),
        ({"sub": None}, {}),
        ({f"{CLAIM}version": "1.1"}, {}),
        ({f"{CLAIM}message_type": "LtiSubmissionReviewRequest"}, {}),
        ({f"{CLAIM}resource_link": "no object"}, {}),
        ({f"{CLAIM}context": None}, {}),
        ({f"{CLAIM}roles": ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"]}, {}),
        ({f"{CLAIM}roles": ["http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"]}, {}),
        ({}, {"key": new_key}),
        ({}, {"algorithm": "none"}),
        ({}, {"key": lambda: "a secret that anybody might choose", "algorithm": "HS256"}),
    ],
    ids=lambda given: " ".join(name.removeprefix(CLAIM) for name in given),
)
def test_an_unsound_launch_is_refused_and_makes_nothing(campus, lms, changed, signing):
    client, signing = Client(campus.url), signing | {name: signing[name]() for name in signing.keys() & {"key"}}
    response = lms.send(client, lms.claims("Refused Visitor", "Instructor", "refused") | changed, **signing)
    assert (response.status_code, is_signed_in(client)) == (403, False)
    assert campus.holds("Refused Visitor") == campus.holds("Course refused") == []


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(campus, lms):
    client, other = Client(campus.url), Client(campus.url)
    address, fields = lms.begin(client, lms.claims("Once Only"))
    assert client.request("POST", address, data=fields | {"state": fields["state"] + "x"}).status_code == 403
    accepted = client.request("POST", address, data=fields)
    assert is_signed_in(client)
    assert "used already" in shown(client.request("POST", address, data=fields))
    assert client.get(accepted.history[1].url).status_code == 403

    address, fields = lms.begin(client, lms.claims("Once Only"))
    assert "did not begin the launch" in shown(other.request("POST", address, data=fields))
    assert not is_signed_in(other)


def test_another_deployment_is_refused_until_the_administrator_accepts_it(campus, lms):
    claims = lms.claims("Deployed Elsewhere", deployment_id="2")
    assert "deployment 2 is not accepted" in shown(lms.send(Client(campus.url), claims))
    campus.admin.press(lms.page, "Accept it")
    assert lms.send(Client(campus.url), claims).ok
    assert is_signed_in(lms.launch("Deployed Here"))


def test_a_registration_address_works_once_and_platforms_share_nobody(campus, lms):
    with LtiPlatform(campus, "A second platform") as other:
        assert "is the site" in shown(other.register(lms.invitation()))
        invitation = other.invitation()
        assert "Paste it" in shown(Client(campus.url).get(invitation))
        assert Client(campus.url).get(invitation, openid_configuration=f"{other.url}/nothing").status_code == 502
        assert [other.register(invitation).status_code for _ in range(2)] == [200, 404]
        ours, theirs = (one.launch("5", "Instructor", course="2") for one in (lms, other))
        assert [theirs.get(path).status_code for path in (theirs.landed, ours.landed)] == [200, 404]

        client = Client(campus.url)
        address, fields = other.begin(client, other.claims("5"))
        campus.admin.press(other.page, "Delete")
        assert client.request("POST", address, data=fields).status_code == 403
        by_hand = {"issuer": other.url, "client_id": "tool", "authorization_url": f"{other.url}/authorize"}
        campus.admin.post(other.page, action="register", keys_url=f"{other.url}/keys", deployments="1", **by_hand)
        assert other.launch("5", "Instructor", course="2").landed == theirs.landed


def test_deep_linking_gives_a_signed_link_whose_rules_reach_the_assignment(campus, lms):
    client = Client(campus.url)
    assert lms.send(client, lms.choosing("Eager Student", "Learner")).status_code == 403
    form = html.fromstring(lms.send(client, lms.choosing("Choosing Teacher")).text).forms[0]
    assert not client.session.cookies
    fields = dict(form.form_values()) | {"title": "Essay", "drafts": 2, "due": "2999-06-14T23:00", "minutes_east": 180}
    assert client.request("POST", form.action, data=fields | {"sealed": "forged"}).status_code == 403
    back = html.fromstring(client.request("POST", form.action, data=fields).text).forms[0]
    key = jwt.PyJWKSet.from_dict(client.get(lms.tool["jwks_uri"]).json())[
        jwt.get_unverified_header(back.fields["JWT"])["kid"]
    ]
    answer = jwt.decode(back.fields["JWT"], key, ["RS256"], audience=lms.url, issuer="tool")
    assert (back.action, answer[f"{DEEP_LINKING}data"]) == (f"{lms.url}/return", "opaque")
    (link,) = answer[f"{DEEP_LINKING}content_items"]
    student = lms.launch("Linked Student", link="chosen", custom=link["custom"])
    page = shown(student.get(student.landed))
    assert ("2999-06-14 20:00:00 UTC" in page, "2 left" in page) == (True, True)
    copied = lms.launch("Linked Student", course="next year", custom=link["custom"] | {"due": "2020-01-01T00:00"})
    assert "Due" not in shown(copied.get(copied.landed))


def test_a_teachers_role_ends_with_time_or_with_a_launch_as_a_student(campus, lms):
    teacher = lms.launch("Former Teacher", "Instructor", course="former")
    assert [teacher.get(path).status_code for path in ("/assignments/new", "/account/")] == [403, 403]
    lms.launch("Former Teacher", course="former")
    assert teacher.get(teacher.landed).status_code == 403
    lms.launch("Former Teacher", "Instructor", course="former")
    assert teacher.get(teacher.landed).ok
    theirs = "account_id = (SELECT id FROM web_examiner WHERE name = 'Former Teacher') AND until IS NOT NULL"
    campus.sql(f"UPDATE web_enrolment SET until = datetime(until, '-12 hours') WHERE {theirs}")
    assert teacher.get(teacher.landed).status_code == 403
