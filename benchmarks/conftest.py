from tests.conftest import outside_data  # noqa: F401
