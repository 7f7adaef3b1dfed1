"""Setting a school up: signing in, staff, classes, children and tablets."""

from wordracer_services.gateway.school import (
    account,
    children,
    classes,
    joining,
    rosters,
    sign_in,
    staff,
    tablets,
)

routes = [
    route
    for module in (sign_in, account, staff, classes, children, rosters, tablets, joining)
    for route in module.routes
]
