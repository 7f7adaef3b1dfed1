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
    # Setting up a school. A link with a secret checks it itself.
    "GET /": EVERYONE,
    "GET /sign-in": EVERYONE,
    "POST /sign-in": EVERYONE,
    "POST /sign-out": EVERYONE,
    "GET /welcome/{secret}": EVERYONE,
    "POST /welcome/{secret}": EVERYONE,
    "GET /password/{secret}": EVERYONE,
    "POST /password/{secret}": EVERYONE,
    "GET /setup": EVERYONE,
    "GET /setup/wordracer.crt": EVERYONE,
    "GET /join": EVERYONE,
    "GET /join/{secret}": EVERYONE,
    "POST /join/{secret}": EVERYONE,
    "GET /ws/check": EVERYONE,
    "GET /account": STAFF,
    "POST /account/password": STAFF,
    "POST /account/tokens": STAFF,
    "POST /account/tokens/{token_id}/revoke": STAFF,
    "GET /staff": ADMINISTRATOR,
    "POST /staff": ADMINISTRATOR,
    "GET /staff/{staff_id}": ADMINISTRATOR,
    "POST /staff/{staff_id}/role": ADMINISTRATOR,
    "POST /staff/{staff_id}/reset": ADMINISTRATOR,
    "POST /staff/{staff_id}/remove": ADMINISTRATOR,
    "POST /classes": ANY_TEACHER,
    "GET /roster": ANY_TEACHER,
    "POST /roster": ANY_TEACHER,
    "GET /classes/{class_id}": CLASS_TEACHERS,
    "GET /classes/{class_id}/settings": CLASS_TEACHERS,
    "POST /classes/{class_id}/settings": CLASS_TEACHERS,
    "POST /classes/{class_id}/teachers": CLASS_TEACHERS,
    "POST /classes/{class_id}/remove": CLASS_TEACHERS,
    "POST /classes/{class_id}/children": CLASS_TEACHERS,
    "GET /classes/{class_id}/roster": CLASS_TEACHERS,
    "POST /classes/{class_id}/roster": CLASS_TEACHERS,
    "GET /classes/{class_id}/tablets": CLASS_TEACHERS,
    "POST /classes/{class_id}/tablets/code": CLASS_TEACHERS,
    "POST /classes/{class_id}/tablets/this-device": CLASS_TEACHERS,
    "POST /classes/{class_id}/tablets/{tablet_id}/rename": CLASS_TEACHERS,
    "POST /classes/{class_id}/tablets/{tablet_id}/revoke": CLASS_TEACHERS,
    "POST /children/{child_id}/move": CLASS_TEACHERS,
    "POST /children/{child_id}/therapists": CLASS_TEACHERS,
    "GET /children/{child_id}/settings": CHILD_TEACHERS,
    "POST /children/{child_id}/settings": CHILD_TEACHERS,
    "POST /children/{child_id}/details": CHILD_TEACHERS,
    "GET /api/v1/openapi.json": EVERYONE,
    # Privacy and data
    "GET /classes/{class_id}/data": CLASS_TEACHERS,
    "GET /children/{child_id}/privacy": CHILD_TEACHERS,
    "POST /children/{child_id}/consent": CHILD_TEACHERS,
    "PUT /api/v1/children/{child_id}/consent": CHILD_TEACHERS,
    "GET /children/{child_id}/recordings/{recording_id}": CHILD_TEACHERS,
    "POST /children/{child_id}/erase": CLASS_TEACHERS,
    "DELETE /api/v1/children/{child_id}": CLASS_TEACHERS,
    "GET /api/v1/classes": ANY_TEACHER,
    "GET /api/v1/classes/{class_id}/children": CLASS_TEACHERS,
    "GET /api/v1/classes/{class_id}/evidence.csv": CLASS_TEACHERS,
    "GET /api/v1/children/{child_id}/record.zip": CHILD_TEACHERS,
    "GET /school": ADMINISTRATOR,
    "POST /school/retention": ADMINISTRATOR,
    "POST /school/prior": ADMINISTRATOR,
    # Reports and corrections
    "GET /classes/{class_id}/next": CLASS_TEACHERS,
    "GET /classes/{class_id}/sounds": CLASS_TEACHERS,
    "GET /classes/{class_id}/words": CLASS_TEACHERS,
    "GET /classes/{class_id}/live": CLASS_TEACHERS,
    "GET /children/{child_id}/report": CHILD_TEACHERS,
    "GET /children/{child_id}/report/family": CHILD_TEACHERS,
    "GET /children/{child_id}/sounds": CHILD_TEACHERS,
    "GET /children/{child_id}/words": CHILD_TEACHERS,
    "GET /children/{child_id}/marking": CHILD_TEACHERS,
    "POST /children/{child_id}/marking": CHILD_TEACHERS,
    "POST /children/{child_id}/marking/undo": CHILD_TEACHERS,
    "GET /children/{child_id}/games": CHILD_TEACHERS,
    "GET /children/{child_id}/games/{game_id}": CHILD_TEACHERS,
    "POST /children/{child_id}/games/{game_id}/command": CHILD_TEACHERS,
    "POST /children/{child_id}/games/{game_id}/move": CHILD_TEACHERS,
    "POST /children/{child_id}/games/{game_id}/discard": CHILD_TEACHERS,
    "GET /children/{child_id}/games/{game_id}/rounds/{round}": CHILD_TEACHERS,
    "POST /children/{child_id}/games/{game_id}/rounds/{round}": CHILD_TEACHERS,
    # Playing
    "GET /try": LOCAL | STAFF,
    "POST /api/v1/guest-games": LOCAL | STAFF,
    "GET /play": ANY_TABLET,
    "GET /api/v1/tablet/children": ANY_TABLET,
    "POST /api/v1/games": ANY_TABLET,
    "GET /ws/games/{game}": CLASS_TABLET,
    "POST /api/v1/score": LOCAL | STAFF,
}
