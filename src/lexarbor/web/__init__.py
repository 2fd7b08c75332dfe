"""The REST API and the workbench. Needs the `web` extra."""

from lexarbor.errors import require

require("web", "fastapi", "fastapi_offline", "uvicorn")

from lexarbor.web.app import create_app, serve  # noqa: E402
from lexarbor.web.workspace import Workspace  # noqa: E402

__all__ = ["Workspace", "create_app", "serve"]
