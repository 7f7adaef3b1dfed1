"""Who is expected to get through to each route. A new route needs its line here.

The class, child and game in a path are those of `teacher` and `tablet`, and the child is on the
caseload of `therapist`. Only `local` sits at the server's own computer.
"""

ADMINISTRATOR = {"administrator"}
CLASS_TEACHERS = ADMINISTRATOR | {"teacher"}
CHILD_TEACHERS = CLASS_TEACHERS | {"therapist"}
ANY_TEACHER = CHILD_TEACHERS | {"other teacher"}
RATER = {"rater"}
STAFF = ANY_TEACHER | RATER
CLASS_TABLET = {"tablet"}
ANY_TABLET = CLASS_TABLET | {"other tablet"}
LOCAL = {"local"}
EVERYONE = STAFF | ANY_TABLET | LOCAL | {"stranger"}

EXPECTED = {
    "GET /healthz": EVERYONE,
    "GET /readyz": EVERYONE,
    "GET /metrics": EVERYONE,
    "GET /static": EVERYONE,
    "GET /assets": EVERYONE,
    # Robots. The socket and the pairing call check a robot's token and code themselves.
    "GET /classes/{class_id}/robots": CLASS_TEACHERS,
    "POST /classes/{class_id}/robots": CLASS_TEACHERS,
    "POST /classes/{class_id}/robots/{robot_id}/code": CLASS_TEACHERS,
    "POST /classes/{class_id}/robots/{robot_id}/tablet": CLASS_TEACHERS,
    "POST /classes/{class_id}/robots/{robot_id}/remove": CLASS_TEACHERS,
    "GET /api/v1/robots/certificate": EVERYONE,
    "POST /api/v1/robots/pairings": EVERYONE,
    "GET /ws/robot": EVERYONE,
    # Playing
    "GET /try": LOCAL | STAFF,
    "POST /api/v1/guest-games": LOCAL | STAFF,
    "GET /play": ANY_TABLET,
    "GET /api/v1/tablet/children": ANY_TABLET,
    "POST /api/v1/games": ANY_TABLET,
    "GET /ws/games/{game}": CLASS_TABLET,
    "POST /api/v1/score": LOCAL | STAFF,
}
