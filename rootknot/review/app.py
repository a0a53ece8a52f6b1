"""The review page's web API."""

from pathlib import PurePosixPath

from flask import Flask, Response, abort, jsonify, request, send_from_directory
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from rootknot.errors import RootknotError
from rootknot.results.store import StaleError
from rootknot.review import pictures
from rootknot.review.backend import Review, Save, UnknownPhotoError
from rootknot.review.questions import Asking, questions
from rootknot.review.settings import Settings
from rootknot.review.updater import Updater
from rootknot.stored import first_problem

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

# Flask would ask the Windows registry, in which any program may have changed them.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class _Blind(BaseModel):
    blind: bool


class _Window(BaseModel):
    x: float = Field(gt=-1e6, lt=1e6)
    y: float = Field(gt=-1e6, lt=1e6)
    side: float = Field(ge=1, lt=1e6)


def create_app(review: Review, updater: Updater) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=20_000_000)

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "Only the review page may use this server.")
        if request.headers.get("Trial", review.token) != review.token:
            abort(421, "Another trial is being reviewed at this address. Stop that review first.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    @app.errorhandler(RootknotError)
    @app.errorhandler(ValidationError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[Response, int]:
        match error:
            case HTTPException():
                return jsonify(error=error.description), error.code or 500
            case ValidationError():
                return jsonify(error=first_problem(error)), 400
            case OSError():
                return jsonify(error=error.strerror or str(error)), 507
            case StaleError() | UnknownPhotoError():
                return jsonify(error=str(error)), 409 if isinstance(error, StaleError) else 404
        return jsonify(error=str(error)), 400

    @app.get("/")
    @app.get("/page/<path:name>")
    def page(name: str = "index.html") -> Response:
        return send_from_directory("page", name, mimetype=_TYPES.get(PurePosixPath(name).suffix))

    @app.get("/api/photos")
    def photos() -> Response:
        return jsonify(review.listing())

    @app.get("/api/photos/<photo_id>")
    def photo(photo_id: str) -> Response:
        return jsonify(review.photo(photo_id))

    @app.put("/api/photos/<photo_id>")
    def save(photo_id: str) -> Response:
        return jsonify(revision=review.save(photo_id, Save.model_validate(request.get_json())))

    @app.get("/api/photos/<photo_id>/image")
    def image(photo_id: str) -> Response:
        jpeg = pictures.whole(review.record(photo_id), review.store.out)
        return Response(jpeg, mimetype="image/jpeg")

    @app.get("/api/photos/<photo_id>/crop")
    def crop(photo_id: str) -> Response:
        at = _Window.model_validate(request.args.to_dict())
        window = at.x, at.y, at.x + at.side, at.y + at.side
        jpeg = pictures.crop(review.record(photo_id), review.store.out, window)
        return Response(jpeg, mimetype="image/jpeg")

    @app.put("/api/questions")
    def ask() -> Response:
        return jsonify(
            questions(review.trial.standing(), Asking.model_validate(request.get_json()))
        )

    @app.put("/api/blind")
    def hide_names() -> Response:
        Settings.change(review.store, blind=_Blind.model_validate(request.get_json()).blind)
        return jsonify({})

    @app.get("/api/status")
    def status() -> Response:
        notes = updater.notes
        if notes and review.blind:
            notes = ["Some result files need your attention. Show names to read why."]
        return jsonify(version=review.version(), reports_current=updater.current, notes=notes)

    return app
