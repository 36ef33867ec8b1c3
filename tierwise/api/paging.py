from rest_framework.pagination import PageNumberPagination


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 10_000


class SmallPages(Pages):
    """For rows that come with texts and all their spans."""

    max_page_size = 500
