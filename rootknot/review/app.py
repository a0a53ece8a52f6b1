"""The review page's web API."""

from flask import Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from rootknot.errors import RootknotError
from rootknot.review.backend import Review, Save, StaleError, UnknownPhotoError
from rootknot.review.updater import Updater
from rootknot.stored import first_problem

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(review: Review, updater: Updater) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="/page")
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=20_000_000)

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "Only the review page may use this server.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.path.endswith(".js") and response.status_code == 200:
            response.mimetype = "text/javascript"  # Windows' registry may say text/plain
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
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/photos")
    def photos() -> Response:
        return jsonify(review.listing())

    @app.get("/api/photos/<digest>")
    def photo(digest: str) -> Response:
        return jsonify(review.photo(digest))

    @app.get("/api/photos/<digest>/image")
    def image(digest: str) -> Response:
        return Response(review.image(digest), mimetype="image/jpeg")

    @app.put("/api/photos/<digest>")
    def save(digest: str) -> Response:
        revision = review.save(digest, Save.model_validate(request.get_json()))
        updater.request()
        return jsonify(revision=revision)

    @app.get("/api/reports")
    def reports() -> Response:
        return jsonify(current=updater.current, notes=updater.notes)

    return app
