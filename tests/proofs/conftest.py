def pytest_addoption(parser):
    parser.addoption("--no-record", action="store_true", help="leave recipes/proofs.toml as it is")
